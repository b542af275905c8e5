//! Every set of classes.

use attrium_domain::FloatClasses;

#[test]
fn a_set_reads_back_from_its_words() {
    for classes in (1..1024).map(FloatClasses::from_bits_retain) {
        let words = classes.to_string();
        let read = words.split(' ').map(|word| FloatClasses::from_keyword(word).unwrap());
        assert_eq!(read.collect::<FloatClasses>(), classes);
    }
}

#[test]
fn a_change_of_sign_keeps_the_magnitude() {
    for name in ["inf", "norm", "sub", "zero"] {
        let of = |sign| FloatClasses::from_keyword(&format!("{sign}{name}")).unwrap();
        assert_eq!((of('n').negated(), of('p').negated()), (of('p'), of('n')));
        assert_eq!((of('n').magnitudes(), of('p').magnitudes()), (of('p'), of('p')));
    }
    assert_eq!(FloatClasses::SNAN.negated(), FloatClasses::SNAN);
}
